// An ordered signature of moments, and macros that read like a small imperative language.
// An action is a predicate of two moments; a condition is a predicate of one.
module util/time

open util/ordering[Time]

sig Time {}

// Bounds for fields whose value depends on the moment.
let dynamic[x] = x one -> Time
let dynamicSet[x] = x -> Time

let then[a, b, start, end] = some middle: Time | a[start, middle] and b[middle, end]

private let stays[start, end] = some t: Time | t = start and t = end

// whileN runs its body at most N times, and ends where the condition is false.
let while0[condition, body, start, end] = not condition[start] and start = end
let while1[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while0[condition, body, t, end]) else stays[start, end]
let while2[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while1[condition, body, t, end]) else stays[start, end]
let while3[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while2[condition, body, t, end]) else stays[start, end]
let while4[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while3[condition, body, t, end]) else stays[start, end]
let while5[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while4[condition, body, t, end]) else stays[start, end]
let while6[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while5[condition, body, t, end]) else stays[start, end]
let while7[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while6[condition, body, t, end]) else stays[start, end]
let while8[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while7[condition, body, t, end]) else stays[start, end]
let while9[condition, body, start, end] =
  condition[start] => (some t: Time | body[start, t] and while8[condition, body, t, end]) else stays[start, end]
let while = while3
