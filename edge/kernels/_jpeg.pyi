import numpy as np

def quarter(
    scan: bytes,
    tables: np.ndarray,
    layout: np.ndarray,
    across: int,
    down: int,
    interval: int,
    work: np.ndarray,
    out: np.ndarray,
) -> bool: ...
