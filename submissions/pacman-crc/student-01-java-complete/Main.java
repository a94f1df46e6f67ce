import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

public class Main {
    private static final String CLASICO = """
            ###################
            #@.......#........#
            #.##.###.#.###.##.#
            #o...............o#
            #.##.#.#####.#.##.#
            #....#%..#...#...%#
            ####.###.#.###.####
            ####.#.......#.####
            ####...#####...####
            ####.#...F...#.####
            ####.###.#.###.####
            #....#...#...#....#
            #.##.#.#####.#.##.#
            #o...............o#
            #.##.###.#.###.##.#
            #.....%..#........#
            ###################
            """;

    public static void main(String[] args) throws IOException {
        Laberinto laberinto = new Laberinto(args.length > 0 ? Files.readString(Path.of(args[0])) : CLASICO);
        laberinto.iniciarJuego();
        System.out.println(laberinto);
        Scanner entrada = new Scanner(System.in);
        while (laberinto.pacman.vidas > 0 && entrada.hasNextLine()) {
            char tecla = (entrada.nextLine().strip().toUpperCase() + " ").charAt(0);
            if (tecla == 'Q') {
                break;
            }
            laberinto.tic("WASD".indexOf(tecla));
            System.out.println(laberinto);
        }
        System.out.println("Fin del juego.");
    }
}
