package practicas;

/** Directions are 0 to 3: up, left, down, right. */
public abstract class Ficha {
    static final int[] FILAS = {-1, 0, 1, 0}, COLUMNAS = {0, -1, 0, 1};
    private final int filaInicial, columnaInicial;
    int fila, columna, direccion;

    Ficha(int fila, int columna) {
        filaInicial = fila;
        columnaInicial = columna;
        reiniciar();
    }

    final void reiniciar() {
        fila = filaInicial;
        columna = columnaInicial;
        direccion = 3;
    }

    public int getFila() {
        return fila;
    }

    public int getColumna() {
        return columna;
    }

    boolean esta(int f, int c) {
        return fila == f && columna == c;
    }

    boolean choca(Casilla[][] casillas, int d) {
        return casillas[fila + FILAS[d]][columna + COLUMNAS[d]].getTipo() == TipoCasilla.MURO;
    }

    void avanzar(int d) {
        direccion = d;
        fila += FILAS[d];
        columna += COLUMNAS[d];
    }
}
