"""`print` and logging in a compiled function, which are repeated with each call's values.

Messages wait for the end of the call, unless one stands in a branch, a loop or a backward. Then all
are host calls, which keeps their order.

A tensor has no value while it is recorded, so its text is a numbered mark. A message gets the real
text in the mark's place. Text with a mark that goes anywhere else is refused.
"""

from __future__ import annotations

import builtins
import logging
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple

from xdsl.ir import Block

from ..core import nest
from ..core.tensor import Tensor
from .origins import is_users, refusal, user_frame, user_line
from .watching.observer import is_console

if TYPE_CHECKING:
    from .recorder import Recorder

_MARK = re.compile(r"Tensor\(\S*, value #(\d+) of a program\)")
_LEVELS = ("debug", "info", "warning", "error", "critical", "log")
_LOGGING = [
    getattr(owner, n) for owner in (logging, logging.Logger, logging.LoggerAdapter) for n in _LEVELS
]


@dataclass(eq=False)
class Text:
    tensor: Tensor
    spec: str | None
    """For `format`. None stands for `repr`."""
    block: Block
    line: tuple[str, int] | None
    is_shown: bool = False


class Message(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    site: CodeType
    """Makes the call as if from the user's line, which a log record names."""


def is_message(function: object) -> bool:
    plain = getattr(function, "__func__", function)
    is_write = getattr(function, "__name__", "") in ("write", "flush")
    if is_write and is_console(getattr(function, "__self__", None)):
        return True
    return function is builtins.print or any(plain is each for each in _LOGGING)


class Messages:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._streams = sys.stdout, sys.stderr
        self.texts: list[Text] = []
        self.deferred: list[Message] = []

    def text_of(self, tensor: Tensor, spec: str | None) -> str:
        block = self._recorder.scopes[-1].emitter.block
        self.texts.append(Text(self._recorder.as_it_is_now(tensor), spec, block, user_line()))
        meta = str(tensor._meta).replace(" ", "")
        return f"Tensor({meta}, value #{len(self.texts) - 1} of a program)"

    def texts_in(self, value: object) -> list[Text]:
        numbers = [int(n) for string in nest.leaves(value, str) for n in _MARK.findall(string)]
        return [self.texts[number] for number in numbers if number < len(self.texts)]

    def note_shown(self, value: object) -> None:
        for text in self.texts_in(value):
            text.is_shown = True

    def send(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        recorder, observer = self._recorder, self._recorder.observer
        if function is builtins.print:
            stream = kwargs.get("file") or sys.stdout
            is_outer = is_console(stream) or id(stream) in observer.snapshots[0].objects
            is_redirected = stream is sys.stdout and stream is not self._streams[0]
            if not is_outer or (is_redirected and id(stream) not in observer.snapshots[0].objects):
                return print(*args, **kwargs)  # The function's own buffer.
            args = tuple(map(str, args))
            kwargs |= {"file": stream} if is_redirected else {}
        self.note_shown(args)
        top = recorder.scopes[0].emitter.block
        tensors = [*nest.leaves((args, kwargs), Tensor), *(t.tensor for t in self.texts_in(args))]
        can_repeat = (
            observer.is_strict
            and not kwargs.get("exc_info")
            and not any(tensor._is_list for tensor in tensors)
        )
        can_wait = (
            can_repeat
            and all(
                scope.captures is not None and not scope.is_backward
                for scope in recorder.scopes[1:]
            )
            and (not tensors or len(recorder.scopes) == 1)
            and all(text.block is top for text in self.texts_in(args))
        )
        if can_wait and not recorder.plan.prints_as_it_runs:
            return self.defer(function, args, kwargs)
        # A logger is often off, and a host call would keep the loop around it out of native code.
        is_logged = getattr(function, "__name__", "") in _LEVELS
        is_in_scope = all(text.block in recorder.open_blocks() for text in self.texts_in(args))
        if can_repeat and recorder.host.can_call and is_in_scope and (can_wait or not is_logged):
            message = Message(function, args, kwargs, observer.unseen(_site))
            return observer.unseen(self._send_as_it_runs, message, tensors)
        made = len(self.texts)
        if is_logged:
            result = function(*args, **kwargs)  # The observer sees whether its level is on.
        else:
            observer.warn_of_message("print()")
            result = observer.unseen(function, *args, **kwargs)
        for text in self.texts[made:]:
            text.is_shown = True
        return result

    def defer(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> None:
        """Have each call of the program followed by this call."""
        args, kwargs = nest.map_leaves((args, kwargs), Tensor, self._recorder.as_it_is_now)
        self.deferred.append(Message(function, args, kwargs, self._recorder.observer.unseen(_site)))

    def _send_as_it_runs(self, message: Message, tensors: list[Tensor]) -> None:
        def recipe(value: object) -> Callable[[Any], Any]:
            return lambda real: nest.map_leaves(value, Tensor, lambda tensor: real[id(tensor)])

        repeated, keys = Repeated(message, self, recipe), [*map(id, tensors)]
        name = getattr(message.function, "__name__", "print")
        self._recorder.host.call(name, lambda *real: repeated(dict(zip(keys, real))), tensors, [])

    def refuse_stray_text(self) -> None:
        for text in self.texts:
            if not text.is_shown and self._recorder.module.is_ancestor(text.block):
                what = "number that depends on a tensor" if text.tensor._is_number else "tensor"
                instead = "return it, and format it outside the compiled function"
                raise refusal(f"the text of a {what}", instead, text.line)


def _site() -> CodeType:
    code, frame = compile("call(*args, **kwargs)", "", "eval"), user_frame()
    if frame is None:
        return code
    file, line = frame.f_code.co_filename, frame.f_lineno
    while frame.f_back and (frame.f_code.co_name.startswith("_pir_") or not is_users(frame)):
        frame = frame.f_back
    return code.replace(co_filename=file, co_firstlineno=line, co_name=frame.f_code.co_name)


class Repeated:
    """Sends a message after a run. `recipe` gives what makes a recorded value again from a run."""

    def __init__(self, message: Message, messages: Messages, recipe: Callable[[Any], Any]) -> None:
        self._function, self._site = message.function, message.site
        self._arguments = recipe((message.args, message.kwargs))
        self._texts = {
            messages.texts.index(text): (recipe(text.tensor), text.spec)
            for text in messages.texts_in(message.args)
        }

    def __call__(self, run: object) -> None:
        def text(mark: re.Match[str]) -> str:
            if int(mark[1]) not in self._texts:
                return mark[0]
            value, spec = self._texts[int(mark[1])]
            return repr(value(run)) if spec is None else format(value(run), spec)

        args, kwargs = self._arguments(run)
        if self._texts:
            args = nest.map_leaves(args, str, lambda string: _MARK.sub(text, string))
        eval(self._site, {"call": self._function, "args": args, "kwargs": kwargs})
