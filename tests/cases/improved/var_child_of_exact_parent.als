-- A `var` child can have atoms of an exact parent, though it cannot change.
sig A {}
var sig B extends A {}
run someB { some B } for exactly 2 A expect 1
run bChanges { B != B' } for exactly 2 A expect 0
