from numpy import ndarray

def follow(
    before: ndarray, after: ndarray, boxes: ndarray, shifts: ndarray, step_cost: int, good_cost: int
) -> None: ...
