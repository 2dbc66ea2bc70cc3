"""Which cells of a notebook must run again when some of them are changed."""

import ast
import symtable


def names(source):
    """The global names that some code binds, and those that it reads."""
    top = symtable.symtable(source, "cell", "exec")
    bound = {s.get_name() for s in top.get_symbols() if s.is_local()}
    read, scopes = set(), [top]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        symbols = scope.get_symbols()
        read |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    # `table[k] = v`, `rows.append(v)` and `total += v` read a name and rebind it.
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.AugAssign):
            changed = node.target
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            changed = node.value.func
            if getattr(changed, "attr", "") not in (
                "append",
                "extend",
                "update",
                "fit",
            ):
                continue
        elif isinstance(node, ast.Subscript | ast.Attribute):
            changed = node if isinstance(node.ctx, ast.Store) else None
        else:
            continue
        while isinstance(changed, ast.Subscript | ast.Attribute):
            changed = changed.value
        if isinstance(changed, ast.Name) and changed.id in top.get_identifiers():
            bound.add(changed.id)
            read.add(changed.id)
    return bound, read


def inputs(sources):
    """For each piece of code, the earlier ones that bound the names it reads."""
    latest, reads, found = {}, [], []
    for index, source in enumerate(sources):
        bound, read = names(source)
        # A function reads its globals when it is called, maybe after they change.
        defining = [latest[name] for name in read if name in latest]
        read = read.union(*(reads[cell] for cell in defining))
        found.append({latest[name] for name in read if name in latest})
        reads.append(read if "def " in source or "lambda" in source else set())
        latest |= dict.fromkeys(bound, index)
    return found


def statements(source):
    return [ast.unparse(statement) for statement in ast.parse(source).body]


def to_run(before, after):
    """The cells of `after` that a change can reach, with those that they need.

    The others run just as they do in the gate.
    """
    old = [statement for source in before for statement in statements(source)]
    new = [(i, s) for i, source in enumerate(after) for s in statements(source)]
    reached = set()
    for index, needs in enumerate(inputs([statement for _, statement in new])):
        if old[index] != new[index][1] or needs & reached:
            reached.add(index)
    cells = {0} | {new[index][0] for index in reached}
    for index, needs in reversed(list(enumerate(inputs(after)))):
        if index in cells:
            cells |= needs
    return [after[index] for index in sorted(cells)]
