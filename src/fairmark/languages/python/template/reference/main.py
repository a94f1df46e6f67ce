from stats import mean

if __name__ == "__main__":
    numbers = [float(word) for word in input().split()]
    print(f"Mean: {mean(numbers):.2f}")
