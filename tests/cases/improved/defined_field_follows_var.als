-- A field defined with `=` follows what it is defined from, and does not hold it still.
sig A { var f: set A, g = f }
run fChanges { f != f' } expect 1
check gFollows { always g = f } expect 0
