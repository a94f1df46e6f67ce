package practicas;

import java.util.Scanner;

public class Practica1 {
    private static char leerTecla() {
        System.out.print("Pulsa una tecla: ");
        String linea = new Scanner(System.in).nextLine();
        return linea.isEmpty() ? ' ' : Character.toUpperCase(linea.charAt(0));
    }

    public static void main(String[] args) {
        Tablero tablero = new Tablero();
        System.out.println(tablero);
        for (char tecla = leerTecla(); tecla != 'Q'; tecla = leerTecla()) {
            tablero.siguiente(tecla);
            System.out.println(tablero);
            if (tablero.ganado() || tablero.perdido()) {
                System.out.println(tablero.ganado() ? "VICTORIA" : "DERROTA");
                System.exit(0);
            }
        }
    }
}
