import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        double sum = 0;
        int count = 0;
        while (input.hasNextDouble()) {
            sum += input.nextDouble();
            count++;
        }
        System.out.printf("Mean: %.2f%n", sum / count);
    }
}
