package practicas;

import java.util.ArrayList;
import java.util.List;

public class Tablero {
    private static final String[] MAPA = {
        "###################",
        "#@.......#.......O#",
        "#.##.###.#.###.##.#",
        "#.................#",
        "#.##.#.#####.#.##.#",
        "#....#%..#...#...%#",
        "####.###.#.###.####",
        "####.#...O...#.####",
        "####...#####...####",
        "####.#.......#.####",
        "####.###.#.###.####",
        "#....#...#...#....#",
        "#.##.#.#####.#.##.#",
        "#.................#",
        "#.##.###.#.###.##.#",
        "#O....%..#.......O#",
        "###################",
    };
    private final Casilla[][] casillas = new Casilla[17][19];
    private final List<Enemigo> enemigos = new ArrayList<>();
    private Protagonista heroe;
    private int puntos, quedan, panico, turno;
    private int vidas = 5;

    public Tablero() {
        for (int y = 0; y < 17; y++) {
            for (int x = 0; x < 19; x++) {
                int tipo = "# .O".indexOf(MAPA[y].charAt(x));
                casillas[y][x] = new Casilla(tipo < 0 ? Casilla.VACIA : tipo);
                if (tipo >= Casilla.PUNTO) {
                    quedan++;
                }
            }
        }
        colocar();
    }

    /** Eaten enemies come back after a lost life. */
    private void colocar() {
        heroe = new Protagonista();
        enemigos.clear();
        enemigos.addAll(List.of(new Enemigo(6, 5), new Enemigo(17, 5), new Enemigo(6, 15)));
    }

    public boolean ganado() {
        return quedan == 0;
    }

    public boolean perdido() {
        return vidas == 0;
    }

    public boolean vidaPerdida() {
        if (panico > 0) {
            enemigos.removeIf(e -> e.esta(heroe.x, heroe.y));
        } else if (enemigos.stream().anyMatch(e -> e.esta(heroe.x, heroe.y))) {
            vidas--;
            colocar();
            return true;
        }
        return false;
    }

    public void siguiente(char tecla) {
        turno++;
        if (heroe.mover(casillas, tecla) && panico > 0) {
            panico--;
        }
        Casilla casilla = casillas[heroe.y][heroe.x];
        if (casilla.getTipo() >= Casilla.PUNTO) {
            panico = casilla.getTipo() == Casilla.ESPECIAL ? 16 : panico;
            casilla.setTipo(Casilla.VACIA);
            puntos++;
            quedan--;
        }
        // Frightened enemies go at half speed.
        if (vidaPerdida() || (panico > 0 && turno % 2 == 0)) {
            return;
        }
        for (Enemigo enemigo : enemigos) {
            enemigo.mover(casillas, heroe, enemigos, panico > 0);
        }
        vidaPerdida();
    }

    @Override
    public String toString() {
        StringBuilder texto = new StringBuilder();
        for (Casilla[] fila : casillas) {
            for (Casilla casilla : fila) {
                texto.append(casilla);
            }
            texto.append('\n');
        }
        for (Enemigo enemigo : enemigos) {
            texto.setCharAt(enemigo.y * 20 + enemigo.x, panico > 0 ? 'w' : '%');
        }
        texto.setCharAt(heroe.y * 20 + heroe.x, '@');
        return texto + "Puntos " + puntos + " / Vidas " + vidas;
    }
}
