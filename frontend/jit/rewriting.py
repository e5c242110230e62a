"""Rewrites a function's syntax tree, so that its control flow can be recorded.

```python
if x.sum() > 0:           def _pir_then_1():
    y = f(x)        =>        nonlocal y
                              y = _pir_.callee(f)(x)
                          _pir_.if_(_pir_.callee(x.sum)() > 0, _pir_then_1, _pir_else_1)
```
On Python values the new code does what the old did. `return`, `break` and `continue` first
become flags that guard the statements after them.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import count

RUNTIME = "_pir_"
_RETURNED, _RESULT = "_pir_returned", "_pir_result"
BROKE = "_pir_broke"
"""With a loop's number, the flag that its `break` or a `return` sets."""
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_COMPARISONS = {
    **{ast.Eq: "==", ast.NotEq: "!=", ast.In: "in", ast.NotIn: "not in"},
    **{ast.Is: "is", ast.IsNot: "is not"},
}
_NEED_THEIR_FRAME = frozenset(("super", "locals", "eval", "exec"))
_NEED_IT_IF_BARE = frozenset(("vars", "dir"))


def _parsed(source: str, like: ast.AST, **holes: ast.AST) -> list[ast.stmt]:
    """Statements at the line of `like`, with each name in `holes` replaced."""

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return holes.get(node.id, node)

    tree = ast.parse(source)
    for node in ast.walk(tree):
        if "lineno" in node._attributes:
            line = getattr(like, "lineno", 1)
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return Fill().visit(tree).body


def _expression(source: str, like: ast.AST, **holes: ast.AST) -> ast.expr:
    (statement,) = _parsed(source, like, **holes)
    assert isinstance(statement, ast.Expr)
    return statement.value


def own_nodes(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of one function, without the insides of those that it defines."""
    for node in nodes:
        yield node
        if not isinstance(node, _SCOPES):
            yield from own_nodes(list(ast.iter_child_nodes(node)))


def _contains(nodes: Sequence[ast.AST], *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in own_nodes(nodes))


def _bound_names(nodes: Sequence[ast.AST]) -> set[str]:
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, _COMPREHENSIONS):
            names |= {n.target.id for n in own_nodes([node]) if isinstance(n, ast.NamedExpr)}
            continue
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", getattr(node, "rest", None)), str):
            names.add(name)
        if not isinstance(node, _SCOPES):
            names |= _bound_names(list(ast.iter_child_nodes(node)))
    return names


class _Jumps:
    """Replaces the jumps of one function by flags."""

    def __init__(self) -> None:
        self.numbers = count(1)
        self.stop_flags: dict[ast.AST, str] = {}

    def function(self, node: ast.FunctionDef) -> None:
        if not _contains([s for s in node.body if not isinstance(s, ast.Return)], ast.Return):
            node.body = self.block(node.body, None, keeps_returns=True)[0]
            return
        last = node.body[-1]
        is_endless = isinstance(last, ast.While) and isinstance(last.test, ast.Constant)
        if not is_endless or _contains([last], ast.Break):
            node.body += _parsed("return None", last)
        node.body = [
            *_parsed(f"{_RETURNED} = False", node.body[0]),
            *self.block(node.body, None)[0],
            *_parsed(f"return {_RESULT}", last),
        ]

    def block(
        self, body: list[ast.stmt], loop: int | None, keeps_returns: bool = False
    ) -> tuple[list[ast.stmt], set[str]]:
        """The new statements, and the flags that they may raise."""
        result: list[ast.stmt] = []
        for index, statement in enumerate(body):
            if keeps_returns and isinstance(statement, ast.Return):
                return [*result, statement], set()
            replaced, flags = self.statement(statement, loop)
            result += replaced
            if flags:
                rest, later = self.block(body[index + 1 :], loop, keeps_returns)
                return result + _unless(flags, rest), flags | later
        return result, set()

    def statement(self, node: ast.stmt, loop: int | None) -> tuple[list[ast.stmt], set[str]]:
        if isinstance(node, ast.Return):
            value = node.value or _expression("None", node)
            leave = f"\n{BROKE}{loop} = True" if loop else ""
            source = f"{_RESULT} = VALUE\n{_RETURNED} = True{leave}"
            return _parsed(source, node, VALUE=value), {_RETURNED}
        if isinstance(node, ast.Break | ast.Continue):
            flag = f"{BROKE if isinstance(node, ast.Break) else '_pir_skipped'}{loop}"
            return _parsed(f"{flag} = True", node), {flag}
        if isinstance(node, ast.While | ast.For):
            return self.loop(node, loop)
        flags: set[str] = set()
        parts = [] if isinstance(node, _SCOPES) else [node]
        for part in (*parts, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for field in ("body", "orelse", "finalbody"):
                if statements := getattr(part, field, None):
                    replaced, raised = self.block(statements, loop)
                    is_try_else = field == "orelse" and isinstance(part, ast.Try)
                    setattr(part, field, _unless(flags, replaced) if is_try_else else replaced)
                    flags |= raised
        return [node], flags

    def loop(self, node: ast.While | ast.For, outer: int | None) -> tuple[list[ast.stmt], set[str]]:
        number = next(self.numbers)
        broke, skipped = f"{BROKE}{number}", f"_pir_skipped{number}"
        node.body, flags = self.block(node.body, number)
        before, after = [], []
        if skipped in flags:
            node.body[:0] = _parsed(f"{skipped} = False", node)
        if stops := flags & {broke, _RETURNED}:
            before, self.stop_flags[node] = _parsed(f"{broke} = False", node), broke
        if _RETURNED in flags and outer:
            after = _parsed(f"{BROKE}{outer} = {_RETURNED}", node)
        otherwise, later = self.block(node.orelse, outer)
        node.orelse = []
        otherwise = _unless({broke} if stops else set(), otherwise)
        return [*before, node, *after, *otherwise], (flags & {_RETURNED}) | later


def _unless(flags: set[str], body: list[ast.stmt]) -> list[ast.stmt]:
    if not (flags and body):
        return body
    (guard,) = _parsed(f"if not ({' or '.join(sorted(flags))}): pass", body[0])
    assert isinstance(guard, ast.If)
    guard.body = body
    return [guard]


class _Accesses(ast.NodeTransformer):
    """Rewrites one function's calls, comparisons and stores, and leaves its control flow."""

    def __init__(self, function: ast.FunctionDef | ast.Lambda) -> None:
        arguments = (*function.args.posonlyargs, *function.args.args)
        self.first = next((argument.arg for argument in arguments), None)

    def through(self, helper: str, node: ast.expr) -> ast.expr:
        return _expression(f"{RUNTIME}.{helper}(VALUE)", node, VALUE=node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return rewrite(node)

    def visit_ClassDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_AsyncFunctionDef = visit_ClassDef

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _is_globals(node):
            return self.through("watch_globals", node)
        self.generic_visit(node)
        name = node.func.id if isinstance(node.func, ast.Name) else None
        if name == "super" and not node.args and self.first:
            return _expression(f"super(__class__, {self.first})", node)
        if name not in _NEED_THEIR_FRAME and (node.args or name not in _NEED_IT_IF_BARE):
            node.func = _expression(f"{RUNTIME}.callee(FUNCTION)", node, FUNCTION=node.func)
        return node

    def owner(self, node: ast.expr) -> ast.expr:
        """What a single item is taken from."""
        return self.through("Globals", node) if _is_globals(node) else self.visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        node.value, node.slice = self.owner(node.value), self.visit(node.slice)
        if not isinstance(node.ctx, ast.Load):
            node.value = self.through("Items", node.value)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        node.value = self.owner(node.value) if node.attr == "get" else self.visit(node.value)
        is_dict = node.attr == "__dict__" and isinstance(node.ctx, ast.Load)
        return self.through("attributes_of", node.value) if is_dict else node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(target := node.target, ast.Attribute):
            target.value = self.through("Attributes", target.value)
        if isinstance(target, ast.Name):
            return [*_parsed(f"{RUNTIME}.changing({target.id})", node), node]
        return [node]

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        node.value = self.through("whole", node.value)
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        patterns = [case.pattern for case in node.cases]
        node.subject = self.visit(node.subject)
        if _contains(patterns, ast.MatchSingleton, ast.MatchClass):
            node.subject = self.through("subject", node.subject)
        for case in node.cases:
            case.guard = case.guard and self.visit(case.guard)
            case.body = self.statements(case.body)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1 or not (name := _COMPARISONS.get(type(node.ops[0]))):
            return self.generic_visit(node)
        right = node.comparators[0]
        sides = [self.visit(node.left), self.owner(right) if "in" in name else self.visit(right)]
        a, b = (self.through("whole", side) if "=" in name else side for side in sides)
        return _expression(f"{RUNTIME}.compare('{name}', A, B)", node, A=a, B=b)

    def statements(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        return self.generic_visit(ast.Module(list(body), [])).body  # type: ignore[attr-defined]


def _is_globals(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "globals"


class _Rewriter(_Accesses):
    """Rewrites the body of one function, control flow included."""

    def __init__(
        self, function: ast.FunctionDef | ast.Lambda, stop_flags: dict[ast.AST, str]
    ) -> None:
        super().__init__(function)
        self.stop_flags, self.numbers = stop_flags, count(1)
        nodes = list(own_nodes(function.body)) if isinstance(function.body, list) else []
        self.globals = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        self.nonlocals = {name for n in nodes if isinstance(n, ast.Nonlocal) for name in n.names}
        self.shared: set[str] = set()

    def helper(self, head: str, body: list[ast.stmt], like: ast.AST) -> ast.stmt:
        """A function that runs `body` on the variables of the function around it."""
        bound = _bound_names(body)
        self.shared |= (shared := bound - self.globals)
        (function,) = _parsed(f"def {head}: pass", like)
        assert isinstance(function, ast.FunctionDef)
        function.body[:0] = [*self.declarations(shared, like), *self.statements(body)]
        return function

    def declarations(self, nonlocals: set[str], like: ast.AST) -> list[ast.stmt]:
        lines = {"global": self.globals, "nonlocal": nonlocals}
        return _parsed(
            "\n".join(f"{k} {', '.join(sorted(v))}" for k, v in lines.items() if v), like
        )

    def visit_Global(self, node: ast.stmt) -> ast.AST:
        return ast.copy_location(ast.Pass(), node)

    visit_Nonlocal = visit_Global

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.copy_location(ast.Pass(), node)
        return ast.copy_location(ast.Assign([node.target], self.visit(node.value)), node)

    def visit_If(self, node: ast.If) -> list[ast.stmt]:
        then, otherwise = (f"_pir_{name}{next(self.numbers)}" for name in ("then", "else"))
        return [
            self.helper(f"{then}()", node.body, node),
            self.helper(f"{otherwise}()", node.orelse, node),
            *_parsed(f"{RUNTIME}.if_(TEST, {then}, {otherwise})", node, TEST=self.test(node.test)),
        ]

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        source = f"if __debug__ and not TEST: raise AssertionError({'MESSAGE' * bool(node.msg)})"
        return self.statements(_parsed(source, node, TEST=node.test, MESSAGE=node.msg or node.test))

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        test, body = (f"_pir_{name}{next(self.numbers)}" for name in ("test", "body"))
        source = f"not {self.stop_flags[node]} and TEST" if node in self.stop_flags else "TEST"
        # `not not` asks for the truth alone.
        tester = self.helper(
            f"{test}()", _parsed(f"return not not ({source})", node, TEST=node.test), node
        )
        call = _parsed(f"{RUNTIME}.while_({test}, {body})", node)
        return [tester, self.helper(f"{body}()", node.body, node), *call]

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        body, stop = f"_pir_body{next(self.numbers)}", self.stop_flags.get(node, "False")
        start = _parsed("TARGET = _pir_item", node, TARGET=node.target)
        call = f"{RUNTIME}.for_(ITEMS, {body}, lambda: {stop})"
        return [
            self.helper(f"{body}(_pir_item)", start + node.body, node),
            *_parsed(call, node, ITEMS=self.visit(node.iter)),
        ]

    def test(self, node: ast.expr) -> ast.expr:
        """An expression of which only the truth matters."""
        if isinstance(node, ast.BoolOp) and not _contains([node], ast.NamedExpr):
            return self.chain(node, [self.test(value) for value in node.values])
        return _expression(f"{RUNTIME}.truth(TEST)", node, TEST=self.visit(node))

    def chain(self, node: ast.BoolOp, values: list[ast.expr]) -> ast.expr:
        name = "and_" if isinstance(node.op, ast.And) else "or_"
        result = values[-1]
        for value in reversed(values[:-1]):
            result = _expression(f"{RUNTIME}.{name}(A, lambda: B)", node, A=value, B=result)
        return result

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        if _contains([node], ast.NamedExpr):
            return self.generic_visit(node)
        return self.chain(node, [self.visit(value) for value in node.values])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if not isinstance(node.op, ast.Not):
            return self.generic_visit(node)
        if isinstance(inner := node.operand, ast.UnaryOp) and isinstance(inner.op, ast.Not):
            return self.test(inner.operand)
        return _expression(f"{RUNTIME}.not_(TEST)", node, TEST=self.test(node.operand))

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        if _contains([node.body, node.orelse], ast.NamedExpr):
            return self.generic_visit(node)
        parts = {
            "TEST": self.test(node.test),
            "A": self.visit(node.body),
            "B": self.visit(node.orelse),
        }
        return _expression(f"{RUNTIME}.if_(TEST, lambda: A, lambda: B)", node, **parts)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) == 1 or _contains([node], ast.NamedExpr):
            return super().visit_Compare(node)
        # `a < b < c` is `a < b and b < c`, with `b` computed once.
        middle = _expression(name := f"_pir_middle{next(self.numbers)}", node)
        first = ast.Compare(_expression("_pir_left", node), node.ops[:1], [middle])
        rest = ast.Compare(middle, node.ops[1:], node.comparators[1:])
        parts = {"FIRST": ast.copy_location(first, node), "REST": ast.copy_location(rest, node)}
        source = f"(lambda _pir_left, {name}: FIRST and REST)(LEFT, MIDDLE)"
        return self.visit(
            _expression(source, node, LEFT=node.left, MIDDLE=node.comparators[0], **parts)
        )

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        self.generic_visit(node)
        first = node.generators[0]
        if first.is_async or _contains([node], ast.NamedExpr):
            return node
        items, first.iter = first.iter, _expression("(_pir_item,)", node)
        return _expression(
            f"{RUNTIME}.list_of(ITEMS, lambda _pir_item: PART)", node, ITEMS=items, PART=node
        )


def rewrite(node: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef | ast.Lambda:
    """A function that looks at its own frame is left as it is, and so is a generator's flow."""
    body = node.body if isinstance(node.body, list) else [node.body]
    names = {found.id for found in own_nodes(body) if isinstance(found, ast.Name)}
    is_generator = _contains(body, ast.Yield, ast.YieldFrom)
    if names & {"locals", "eval", "exec"} or (is_generator and isinstance(node, ast.Lambda)):
        return node
    node = copy.deepcopy(node)
    if is_generator and isinstance(node, ast.FunctionDef):
        node.body = _Accesses(node).statements(node.body)
        return node
    if isinstance(node, ast.Lambda):
        node.body = _Rewriter(node, {}).visit(node.body)
        return node
    (jumps := _Jumps()).function(node)
    rewriter = _Rewriter(node, jumps.stop_flags)
    statements = rewriter.statements(node.body)
    # `nonlocal` needs a binding in this function, though it never runs.
    own = " = ".join(sorted(rewriter.shared - rewriter.nonlocals))
    bindings = _parsed(f"if False: {own} = None" if own else "", node)
    node.body = [*rewriter.declarations(rewriter.nonlocals, node), *bindings, *statements]
    return node
