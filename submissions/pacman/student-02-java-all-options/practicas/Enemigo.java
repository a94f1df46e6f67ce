package practicas;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Chases in a straight line, never turns back unless it must, and breaks ties at random. */
public class Enemigo {
    private static final Random AZAR = new Random();
    private static int creados;
    private final int id = ++creados;
    int x, y;
    private int direccion;

    public Enemigo(int x, int y) {
        this.x = x;
        this.y = y;
    }

    public int getId() {
        return id;
    }

    public void mover(Casilla[][] casillas, Protagonista heroe, List<Enemigo> otros, boolean huye) {
        List<Integer> orden = new ArrayList<>(List.of(0, 1, 2, 3));
        Collections.shuffle(orden, AZAR);
        int mejor = -1;
        double menorCoste = Double.MAX_VALUE;
        for (int d : orden) {
            int nx = x + Protagonista.DX[d], ny = y + Protagonista.DY[d];
            if (casillas[ny][nx].getTipo() == Casilla.MURO || otros.stream().anyMatch(e -> e.esta(nx, ny))) {
                continue;
            }
            double coste = Math.hypot(nx - heroe.x, ny - heroe.y) * (huye ? -1 : 1);
            if (d == (direccion + 2) % 4) {
                coste += 1000;
            }
            if (coste < menorCoste) {
                menorCoste = coste;
                mejor = d;
            }
        }
        if (mejor >= 0) {
            direccion = mejor;
            x += Protagonista.DX[mejor];
            y += Protagonista.DY[mejor];
        }
    }

    boolean esta(int columna, int fila) {
        return x == columna && y == fila;
    }
}
