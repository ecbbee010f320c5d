"""Which processor runs the networks."""

from topoi.runtime.errors import TopoiError, first_line


def choose_device(name: str) -> str:
    """The torch device for `name`; "auto" is the machine's accelerator if it has one."""
    import torch

    if name == "auto":
        return str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    try:
        torch.zeros(1, device=name)
    except (RuntimeError, AssertionError, ImportError) as error:  # which one depends on torch's build
        raise TopoiError(f'--device "{name}" cannot be used ({first_line(error)}). Try auto or cpu.') from error
    return name
