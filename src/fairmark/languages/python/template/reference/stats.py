def mean(numbers: list[float]) -> float:
    if not numbers:
        raise ValueError("there are no numbers")
    return sum(numbers) / len(numbers)
