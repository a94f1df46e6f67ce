#include <stdio.h>

int main(void) {
    double number, sum = 0;
    int count = 0;
    while (scanf("%lf", &number) == 1) {
        sum += number;
        count++;
    }
    printf("Mean: %.2f\n", sum / count);
    return 0;
}
