"""A lane on an NVIDIA GPU. A small batch is mostly the launching of kernels, so each kind of step is recorded
once as a CUDA graph and replayed, on a stream of the lane's own."""

from collections.abc import Callable, Hashable, Iterator

import torch

from topoi.models.finetune.lane import Lane, Outcome
from topoi.models.finetune.plan import Fit
from topoi.models.finetune.shared import Shared


class GpuLane(Lane):
    def __init__(self, shared: Shared) -> None:
        self.dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
        super().__init__(shared)
        self.stream = torch.cuda.Stream(self.device)  # type: ignore[no-untyped-call]
        self.stream.wait_stream(torch.cuda.current_stream(self.device))
        self._random = torch.Generator(self.device)
        self._graphs: dict[Hashable, torch.cuda.CUDAGraph] = {}
        self._pool = torch.cuda.graph_pool_handle()  # a lane's graphs never overlap, so they share memory

    @staticmethod
    def width(length: int) -> int:
        step = 8 if length <= 64 else 32
        return -(-length // step) * step

    def train(self, fit: Fit) -> Iterator[Outcome | None]:
        """Each turn runs on the lane's stream, and dropout draws on the lane's generator, so that a fit's result
        does not depend on the fits beside it."""
        turns, default = super().train(fit), torch.cuda.default_generators[self.stream.device_index]
        outcome = None
        while outcome is None:
            outer = default.graphsafe_get_state()
            default.graphsafe_set_state(self._random)
            try:
                with torch.cuda.stream(self.stream):
                    outcome = next(turns)
            finally:
                default.graphsafe_set_state(outer)
            yield outcome

    def _seed(self, seed: int) -> None:
        self._random.manual_seed(seed)

    def _run(self, work: Callable[..., None], *arguments: Hashable) -> None:
        key = (work.__name__, *arguments)
        if key in self._graphs:
            self._graphs[key].replay()
            return
        # Do the step for real, which also warms it up. Recording it then runs nothing.
        work(*arguments)
        graph = self._graphs[key] = torch.cuda.CUDAGraph()
        graph.capture_begin(self._pool)
        try:
            work(*arguments)
        finally:
            graph.capture_end()
