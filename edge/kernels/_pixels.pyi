from numpy import ndarray

def resample(
    plane: ndarray,
    left: float,
    top: float,
    width: float,
    height: float,
    levels: ndarray,
    out: ndarray,
    sums: ndarray,
    work: ndarray,
) -> None: ...
def interleave(luma: ndarray, red: ndarray, blue: ndarray, out: ndarray) -> None: ...
