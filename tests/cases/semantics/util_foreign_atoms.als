-- Arguments with atoms outside the signature that the module is about.
open util/graph[Node]
open util/boolean
open util/time
abstract sig Thing {}
abstract sig Node extends Thing {}
one sig A, B extends Node {}
one sig Outside extends Thing {}
let detour = A -> Outside + Outside -> B
pred never[t: Time] { t != t }
pred idle[t, u: Time] { t = u }
check roots_and_leaves { roots[detour + A -> A - A -> A] = A and leaves[detour + A -> A - A -> A] = B } expect 0
check inner_nodes { innerNodes[detour + A -> A - A -> A] = A } expect 0
check a_parent_outside { tree[Outside -> B + A -> A - A -> A] } expect 0
check truth { And[True, True + A] = False and Nor[False, False + A] = False and Xor[True, False + A] = True } expect 0
run while_needs_a_moment { while[never, idle, none, none] } expect 0
