package practicas;

import java.util.List;
import java.util.Scanner;

public class Practica1 {
    private static final List<String> MAPA = List.of(
            "###################",
            "#@.......#........#",
            "#.##.###.#.###.##.#",
            "#.................#",
            "#.##.#.#####.#.##.#",
            "#....#%..#...#...%#",
            "####.###.#.###.####",
            "####.#.......#.####",
            "####...#####...####",
            "####.#.......#.####",
            "####.###.#.###.####",
            "#....#...#...#....#",
            "#.##.#.#####.#.##.#",
            "#.................#",
            "#.##.###.#.###.##.#",
            "#.....%..#........#",
            "###################");

    private static void pintar(Tablero tablero) {
        System.out.println(tablero + "Puntos: " + tablero.getPuntos() + "\nVidas: " + tablero.getVidas() + "\n");
    }

    public static void main(String[] args) {
        Tablero tablero = new Tablero(MAPA);
        Scanner entrada = new Scanner(System.in);
        pintar(tablero);
        while (!tablero.haGanado() && !tablero.haPerdido()) {
            char tecla = entrada.hasNextLine() ? (entrada.nextLine().strip() + " ").charAt(0) : 'Q';
            if (Character.toUpperCase(tecla) == 'Q') {
                System.out.println("Fin del juego.");
                return;
            }
            tablero.siguienteMovimiento(tecla);
            if (tablero.haPerdidoVida() && !tablero.haPerdido()) {
                System.out.println("Has perdido una vida.");
            }
            pintar(tablero);
        }
        System.out.println(tablero.haGanado() ? "Has ganado." : "Has perdido.");
    }
}
