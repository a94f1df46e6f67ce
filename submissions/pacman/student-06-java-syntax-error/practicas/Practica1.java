package practicas;

public class Practica1 {
    public static void main(String[] args) {
        System.out.println("PacMan")
    }
}
