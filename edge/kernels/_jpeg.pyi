from numpy import ndarray

class Scan:
    def __init__(
        self,
        scan: bytes | memoryview,
        tables: ndarray,
        steps: ndarray,
        layout: ndarray,
        across: int,
        down: int,
        interval: int,
        quarter: ndarray,
    ) -> None: ...
    def detail(self, left: int, top: int, across: int, down: int, side: int, out: ndarray) -> None: ...
