#include <iomanip>
#include <iostream>

int main() {
    double sum = 0;
    int count = 0;
    for (double number; std::cin >> number; count++) {
        sum += number;
    }
    std::cout << "Mean: " << std::fixed << std::setprecision(2) << sum / count << '\n';
}
