package practicas;

import java.util.List;

public class Enemigo extends Ficha {
    private static int siguienteId = 1;
    private final int id = siguienteId++;

    public Enemigo(int fila, int columna) {
        super(fila, columna);
    }

    public int getId() {
        return id;
    }

    public void mover(Casilla[][] casillas, Protagonista protagonista, List<Enemigo> enemigos) {
        int atras = (direccion + 2) % 4;
        int[] orden = {direccion, 0, 1, 2, 3, atras};
        for (int i = 0; i < orden.length; i++) {
            int d = orden[i];
            boolean ocupada = enemigos.stream().anyMatch(e -> e.esta(fila + FILAS[d], columna + COLUMNAS[d]));
            if ((d != atras || i == orden.length - 1) && !ocupada && !choca(casillas, d)) {
                avanzar(d);
                return;
            }
        }
    }
}
