"""Whether a `for` loop was left by `break`, or by an error that was caught further out.

Python closes the loop's generator in the same way after both. They differ in the instruction that
the caller is at: `break` and `return` discard the iterator, and that instruction never raises.
"""

import dis
import inspect
from types import FrameType

DISCARDS = "POP_TOP", "POP_ITER"


def left_on_purpose(frame: FrameType | None) -> bool:
    """`frame` is that of a generator that is being closed. In any doubt, the answer is no."""
    while frame and (frame := frame.f_back):
        if dis.opname[frame.f_code.co_code[frame.f_lasti]] in DISCARDS:
            return True
        if not frame.f_code.co_flags & inspect.CO_GENERATOR:  # A generator passes the close on.
            break
    return False
