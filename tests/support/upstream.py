"""Random programs in MLIR's own dialects, as text. Each takes x, v, m and n, and gives y and w."""

from itertools import count
from random import Random

import numpy as np

SIZE = 4
_MAPS = "indexing_maps = [{}], iterator_types = [{}]"


class Writer:
    """Values are kept by kind: S is a scalar, V a vector and M a matrix. All stay bounded."""

    def __init__(self, seed, *, dynamic=False, mixed=False, for_mlir=False, recursive=True):
        self.random, self.numbers, self.functions = Random(seed), count(), []
        size = "?" if dynamic else SIZE
        self.types = {"S": "f64", "V": f"tensor<{size}xf64>", "M": f"tensor<{size}x{size}xf64>"}
        self.dynamic, self.mixed, self.recursive = dynamic, mixed, recursive
        self.for_mlir = for_mlir
        """MLIR 19 bufferizes neither `tensor.concat` nor a recursion on tensors."""
        self.lines, self.scope, self.depth, self.is_scalar = [], {}, 0, False

    def program(self):
        S, V, M = self.types.values()
        self.scope = {"S": ["%x"], "V": ["%v"], "M": ["%m"], "I": []}
        self.constants()
        self.steps(6)
        total = self.emit(f"arith.addf {self.total()}, {self.scope['S'][-1]} : f64")
        self.lines += [f"%y = math.sin {total} : f64", f"%w = math.sin {self.scope['V'][-1]} : {V}"]
        head = f"func.func @main(%x: {S}, %v: {V}, %m: {M}, %n: index) -> ({S}, {V}) {{"
        return "\n".join(
            [*self.functions, head, *self.lines, f"func.return %y, %w : {S}, {V}", "}"]
        )

    def constants(self):
        self.lines += [f"%c{n} = arith.constant {n} : index" for n in range(SIZE + 1)]
        self.lines.append("%zero = arith.constant 0.0 : f64")

    def name(self):
        return f"%t{next(self.numbers)}"

    def emit(self, text):
        self.lines.append(f"{(name := self.name())} = {text}")
        return name

    def add(self, kind, text):
        self.scope[kind].append(self.emit(f"math.tanh {self.emit(text)} : {self.types[kind]}"))

    def pick(self, kind):
        values = self.scope[kind]
        return values[-1] if self.random.random() < 0.5 else self.random.choice(values)

    def kind(self):
        return "S" if self.is_scalar else self.random.choice("SSVVM")

    def index(self):
        return self.random.choice([*self.scope["I"] * 3, *(f"%c{n}" for n in range(SIZE))])

    def sizes(self, kind):
        return ["%c4"] * ("SVM".index(kind) * self.dynamic)

    def splat(self, scalar, kind):
        sizes = f"[{', '.join(self.sizes(kind))}]" if self.dynamic else ""
        return self.emit(f"tensor.splat {scalar}{sizes} : {self.types[kind]}")

    def steps(self, most):
        plain = [self.unary, self.binary, self.binary, self.select]
        nested = [self.branch, self.layer, self.call]
        if not self.is_scalar:
            plain += [self.element, self.slices, self.shapes, self.named, self.window, self.fold]
            plain += [self.table_op] * 3 * self.mixed
            nested += [self.for_loop, self.for_loop, self.while_loop, self.generic]
            nested += [self.recursion] * self.recursive
        for _ in range(self.random.randint((most + 1) // 2, most)):
            nests = self.depth < 3 and self.random.random() < 0.4
            self.random.choice(nested if nests else plain)()

    def nested(self, given, kinds, ending, *, isolated=False, scalar=False):
        """The lines of a region's body, up to its terminator."""
        outer = self.lines, self.scope, self.is_scalar
        self.lines, self.is_scalar = [], self.is_scalar or scalar
        self.scope = {kind: [] if isolated else [*values] for kind, values in self.scope.items()}
        for kind, value in given:
            self.scope[kind].append(value)
        self.depth += 1
        self.steps(3)
        self.depth -= 1
        body = "\n".join([*self.lines, ending([self.scope[kind][-1] for kind in kinds])])
        self.lines, self.scope, self.is_scalar = outer
        return body

    def listed(self, kinds):
        return ", ".join(self.types[kind] for kind in kinds)

    def results(self, kinds, text):
        names = [self.name() for _ in kinds]
        self.lines.append(f"{', '.join(names)} = {text}")
        for kind, name in zip(kinds, names):
            self.scope.get(kind, []).append(name)

    def yielding(self, kinds, op="scf.yield"):
        return lambda values: f"{op} {', '.join(values)} : {self.listed(kinds)}"

    def unary(self):
        name = self.random.choice(["sin", "cos", "exp", "expm1", "atan", "erf", "sinh", "exp2"])
        kind = self.kind()
        self.add(kind, f"math.{name} {self.pick(kind)} : {self.types[kind]}")

    def binary(self):
        name = self.random.choice(["addf", "subf", "mulf", "mulf", "divf", "maximumf", "minimumf"])
        type_, other = self.types[kind := self.kind()], self.pick(kind)
        if name == "divf":
            other = self.emit(f"math.exp {other} : {type_}")
        self.add(kind, f"arith.{name} {self.pick(kind)}, {other} : {type_}")

    def condition(self):
        shifted = self.emit(f"math.cos {self.pick('S')} : f64")
        bound = self.emit(f"arith.constant {self.random.uniform(0.75, 0.97)} : f64")
        return self.emit(f"arith.cmpf olt, {shifted}, {bound} : f64")

    def select(self):
        kind = self.kind()
        choices = f"{self.pick(kind)}, {self.pick(kind)} : {self.types[kind]}"
        self.add(kind, f"arith.select {self.condition()}, {choices}")

    def table_op(self):
        V, M, v, m = self.types["V"], self.types["M"], self.pick("V"), self.pick("M")
        ops = [f"softmax({v}) : ({V})", f"matmul({m}, {v}) : ({M}, {V})", f"silu({v}) : ({V})"]
        self.add("V", f"pd_op.{self.random.choice(ops)} -> {V}")

    def element(self):
        kind = self.random.choice("VM")
        at = ", ".join(self.index() for _ in range("SVM".index(kind)))
        place = f"{self.pick(kind)}[{at}] : {self.types[kind]}"
        if self.random.random() < 0.5:
            self.add("S", f"tensor.extract {place}")
        else:
            self.add(kind, f"tensor.insert {self.pick('S')} into {place}")

    def slices(self):
        V, M, size = self.types["V"], self.types["M"], "%c4" if self.dynamic else SIZE
        row = f"[{self.index()}, 0] [1, {size}] [1, 1]"
        window = self.random.choice([row, f"[0, {self.index()}] [{size}, 1] [1, 1]"])
        v, m = self.pick("V"), self.pick("M")
        match self.random.randrange(3):
            case 0:
                self.add("V", f"tensor.extract_slice {m}{window} : {M} to {V}")
            case 1:
                self.add("M", f"tensor.insert_slice {v} into {m}{window} : {V} into {M}")
            case _:
                part = self.emit(f"tensor.extract_slice {v}[1] [2] [2] : {V} to tensor<2xf64>")
                into = f"{self.pick('V')}[%c2] [2] [1] : tensor<2xf64> into {V}"
                self.add("V", f"tensor.insert_slice {part} into {into}")

    def shapes(self):
        V, M, size = self.types["V"], self.types["M"], "%c4" if self.dynamic else SIZE
        v, long = self.pick("V"), lambda n: f"tensor<{'?' if self.dynamic else n}xf64>"
        match self.random.randrange(4):
            case 0:
                self.add(
                    kind := self.random.choice("VM"),
                    f"math.sin {self.splat(self.pick('S'), kind)} : {self.types[kind]}",
                )
                return
            case 1:
                type_ = long(16)
                whole = f"tensor.collapse_shape {self.pick('M')} [[0, 1]] : {M} into {type_}"
            case 2 if not self.for_mlir:
                type_ = long(8)
                whole = f"tensor.concat dim(0) {v}, {self.pick('V')} : ({V}, {V}) -> {type_}"
            case _:
                type_, fill = long(8), self.random.choice([self.pick("S"), "%zero"])
                region = f"{{ ^bb0({self.name()}: index): tensor.yield {fill} : f64 }}"
                whole = f"tensor.pad {v} low[3] high[1] {region} : {V} to {type_}"
        self.add("V", f"tensor.extract_slice {self.emit(whole)}[2] [{size}] [1] : {type_} to {V}")

    def named(self):
        V, M = self.types["V"], self.types["M"]
        a, b, c = (self.pick("M") for _ in range(3))
        match self.random.choice(["matmul", "mul", "sub", "transpose", "broadcast", "fill"]):
            case "transpose":
                self.add(
                    "M", f"linalg.transpose ins({a} : {M}) outs({c} : {M}) permutation = [1, 0]"
                )
            case "broadcast":
                axis = f"dimensions = [{self.random.randrange(2)}]"
                self.add(
                    "M", f"linalg.broadcast ins({self.pick('V')} : {V}) outs({c} : {M}) {axis}"
                )
            case "fill":
                self.add("M", f"linalg.fill ins({self.pick('S')} : f64) outs({c} : {M}) -> {M}")
            case name:
                self.add("M", f"linalg.{name} ins({a}, {b} : {M}, {M}) outs({c} : {M}) -> {M}")

    def structured(self, loops, accesses, body):
        """Each access is a value, its type and its indices. The last is the output."""
        *inputs, (output, type_, place) = accesses
        maps = ", ".join(f"affine_map<({loops}) -> ({at})>" for *_, at in accesses)
        kept = place.split(", ")
        kinds = ", ".join('"parallel"' if x in kept else '"reduction"' for x in loops.split(", "))
        values, types = (", ".join(each[n] for each in inputs) for n in (0, 1))
        arguments = [self.name() for _ in accesses]
        return (
            f"linalg.generic {{{_MAPS.format(maps, kinds)}}} ins({values} : {types}) "
            f"outs({output} : {type_}) {{ ^bb0({', '.join(f'{x}: f64' for x in arguments)}):\n"
            f"{body(*arguments)} }} -> {type_}"
        )

    def combining(self, name, term, so_far):
        result = self.name()
        return f"{result} = arith.{name} {so_far}, {term} : f64 linalg.yield {result} : f64"

    def total(self):
        start = self.emit("arith.constant dense<0.0> : tensor<f64>")
        accesses = [(self.scope["M"][-1], self.types["M"], "i, j"), (start, "tensor<f64>", "")]
        total = self.structured("i, j", accesses, lambda *x: self.combining("addf", *x))
        return self.emit(f"tensor.extract {self.emit(total)}[] : tensor<f64>")

    def fold(self):
        name = self.random.choice(["addf", "mulf", "maximumf", "subf"])
        V, M, at = self.types["V"], self.types["M"], self.random.choice("ij")
        accesses = [(self.pick("M"), M, "i, j"), (self.pick("V"), V, at)]
        self.add("V", self.structured("i, j", accesses, lambda *x: self.combining(name, *x)))

    def window(self):
        """A convolution, whose gradient scatters."""
        V, M, T = self.types["V"], self.types["M"], "tensor<2xf64>"
        flat = f"tensor<{'?' if self.dynamic else 16}xf64>"
        signal = self.emit(f"tensor.collapse_shape {self.pick('M')} [[0, 1]] : {M} into {flat}")
        taps = self.emit(f"tensor.extract_slice {self.pick('V')}[0] [2] [1] : {V} to {T}")

        def body(a, b, so_far):
            product = f"{(term := self.name())} = arith.mulf {a}, {b} : f64"
            return f"{product} {self.combining('addf', term, so_far)}"

        accesses = [(signal, flat, "i * 2 + k * 2"), (taps, T, "k"), (self.pick("V"), V, "i")]
        self.add("V", self.structured("i, k", accesses, body))

    def generic(self):
        V, M, kind = self.types["V"], self.types["M"], self.random.choice("VM")

        def body(a, b, so_far):
            ending = lambda values: self.combining("addf", values[0], so_far)  # noqa: E731
            return self.nested([("S", a), ("S", b)], "S", ending, scalar=True)

        output = self.pick(kind), self.types[kind], "i" if kind == "V" else "j, i"
        first = self.pick("M"), M, self.random.choice(["i, j", "j, i", "j, j", "1, i"])
        self.add(kind, self.structured("i, j", [first, (self.pick("V"), V, "j"), output], body))

    def branch(self):
        kinds = [self.kind() for _ in range(self.random.randint(1, 2))]
        condition = self.condition()
        then, otherwise = (self.nested((), kinds, self.yielding(kinds)) for _ in range(2))
        head = f"scf.if {condition} -> ({self.listed(kinds)})"
        self.results(kinds, f"{head} {{\n{then}\n}} else {{\n{otherwise}\n}}")

    def carried(self):
        kinds = [self.kind() for _ in range(self.random.randint(1, 3))]
        names = [self.name() for _ in kinds]
        return kinds, names, ", ".join(f"{x} = {self.pick(k)}" for k, x in zip(kinds, names))

    def for_loop(self):
        (kinds, names, initial), index = self.carried(), self.name()
        end = self.random.choice(
            ["%c0", "%c2", "%c3", *self.scope["I"], *["%n"] * ("%x" in self.scope["S"])]
        )
        body = self.nested([("I", index), *zip(kinds, names)], kinds, self.yielding(kinds))
        head = f"scf.for {index} = %c0 to {end} step %c{self.random.choice('112')}"
        self.results(kinds, f"{head} iter_args({initial}) -> ({self.listed(kinds)}) {{\n{body}\n}}")

    def while_loop(self):
        (kinds, names, initial), types = self.carried(), None
        left, more, trip, after = (self.name() for _ in range(4))
        types, given = f"{self.listed(kinds)}, index", [self.name() for _ in kinds]

        def test(values):
            comparison = f"{more} = arith.cmpi slt, {left}, %c2 : index"
            return f"{comparison} scf.condition({more}) {', '.join(values)}, {left} : {types}"

        def step(values):
            increment = f"{after} = arith.addi {trip}, %c1 : index"
            return f"{increment} scf.yield {', '.join(values)}, {after} : {types}"

        is_plain = self.random.random() < 0.5
        before = test(names) if is_plain else self.nested(zip(kinds, names), kinds, test)
        body = self.nested([("I", trip), *zip(kinds, given)], kinds, step)
        arguments = "".join(f"{x}: {self.types[k]}, " for k, x in zip(kinds, given))
        self.results(
            [*kinds, None],
            f"scf.while ({initial}, {left} = %c0) : ({types}) -> ({types}) {{\n{before}\n}} "
            f"do {{ ^bb0({arguments}{trip}: index):\n{body}\n}}",
        )

    def layer(self):
        """Its backward is the derivative, from the saved input."""
        T = self.types[kind := self.kind()]
        inlet, outlet, a, y, none, g, saved, slope, dx = (self.name() for _ in range(9))
        self.results(
            [None, kind],
            f"""pir.pylayer({self.pick(kind)}) : ({T}) -> (none, {T}) {{
            ^bb0({inlet}: !pir.inlet<{T}>, {a}: {T}):
              pir.tuple_push {inlet}[{a}] : {T}
              {y} = math.sin {a} : {T}
              {none} = pir.none
              pir.yield {none}, {y} : none, {T}
            }} backward {{
            ^bb0({outlet}: !pir.outlet<{T}>, {g}: {T}):
              {saved} = pir.tuple_pop {outlet} : {T}
              {slope} = math.cos {saved} : {T}
              {dx} = arith.mulf {g}, {slope} : {T}
              pir.yield {dx} : {T}
            }}""",
        )

    def function(self, head, body):
        outer, self.lines = self.lines, []
        self.constants()
        self.functions.append("\n".join([f"func.func private {head} {{", *self.lines, body, "}"]))
        self.lines = outer

    def call(self):
        kinds, symbol = "SS" if self.is_scalar else "SVM", f"@f{next(self.numbers)}"
        names, types = [self.name() for _ in kinds], self.listed(kinds)
        ending = self.yielding(kinds, "func.return")
        body = self.nested(zip(kinds, names), kinds, ending, isolated=True)
        arguments = ", ".join(f"{x}: {self.types[k]}" for k, x in zip(kinds, names))
        self.function(f"{symbol}({arguments}) -> ({types})", body)
        for _ in range(self.random.randint(1, 2)):
            given = ", ".join(map(self.pick, kinds))
            self.results(kinds, f"func.call {symbol}({given}) : ({types}) -> ({types})")

    def recursion(self):
        kind = "S" if self.for_mlir else self.kind()
        T, symbol = self.types[kind], f"@r{next(self.numbers)}"
        call = f"func.call {symbol}({{}}, {{}}) : ({T}, index) -> {T}"
        self.function(
            f"{symbol}(%a: {T}, %left: index) -> {T}",
            f"""%done = arith.cmpi eq, %left, %c0 : index
            %r = scf.if %done -> ({T}) {{ scf.yield %a : {T} }} else {{
              %less = arith.subi %left, %c1 : index
              %turned = math.cos %a : {T}
              %rest = {call.format("%turned", "%less")}
              %product = arith.mulf %rest, %a : {T}
              scf.yield %product : {T}
            }}
            func.return %r : {T}""",
        )
        self.results([kind], call.format(self.pick(kind), "%c2"))


def case(seed, **options):
    """A program's text, and feeds for it."""
    generator = np.random.default_rng(seed)
    shapes = {"x": (), "v": (SIZE,), "m": (SIZE, SIZE)}
    feeds = {name: generator.uniform(-1, 1, shape) for name, shape in shapes.items()}
    return Writer(seed, **options).program(), feeds | {"n": np.array(seed % SIZE)}
