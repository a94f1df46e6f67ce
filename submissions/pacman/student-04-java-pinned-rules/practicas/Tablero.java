package practicas;

import java.util.ArrayList;
import java.util.List;

public class Tablero {
    private final Casilla[][] casillas;
    private final List<Enemigo> enemigos = new ArrayList<>();
    private Protagonista protagonista;
    private int puntos, pendientes;
    private int vidas = 3;
    private boolean capturado;

    public Tablero(List<String> filas) {
        casillas = new Casilla[filas.size()][filas.get(0).length()];
        for (int f = 0; f < casillas.length; f++) {
            for (int c = 0; c < casillas[f].length; c++) {
                char letra = filas.get(f).charAt(c);
                if (letra == '@') {
                    protagonista = new Protagonista(f, c);
                    letra = ' ';
                } else if (letra == '%') {
                    enemigos.add(new Enemigo(f, c));
                    letra = '.';
                }
                casillas[f][c] = new Casilla(TipoCasilla.values()[Casilla.SIMBOLOS.indexOf(letra)]);
                pendientes += letra == '.' ? 1 : 0;
            }
        }
    }

    public int getPuntos() {
        return puntos;
    }

    public int getVidas() {
        return vidas;
    }

    public boolean haGanado() {
        return pendientes == 0 && !capturado;
    }

    public boolean haPerdido() {
        return vidas == 0;
    }

    public boolean haPerdidoVida() {
        return capturado;
    }

    public void siguienteMovimiento(char tecla) {
        protagonista.mover(casillas, tecla);
        Casilla pisada = casillas[protagonista.fila][protagonista.columna];
        if (pisada.getTipo() == TipoCasilla.PUNTO) {
            pisada.setTipo(TipoCasilla.VACIA);
            puntos += 10;
            pendientes--;
        }
        capturado = hayEnemigo(protagonista.fila, protagonista.columna);
        for (int i = 0; i < enemigos.size() && !capturado && pendientes > 0; i++) {
            enemigos.get(i).mover(casillas, protagonista, enemigos);
            capturado = hayEnemigo(protagonista.fila, protagonista.columna);
        }
        if (capturado && --vidas > 0) {
            protagonista.reiniciar();
            enemigos.forEach(Enemigo::reiniciar);
        }
    }

    private boolean hayEnemigo(int f, int c) {
        return enemigos.stream().anyMatch(e -> e.esta(f, c));
    }

    @Override
    public String toString() {
        StringBuilder texto = new StringBuilder();
        for (int f = 0; f < casillas.length; f++) {
            for (int c = 0; c < casillas[f].length; c++) {
                texto.append(hayEnemigo(f, c) ? "%" : protagonista.esta(f, c) ? "@" : casillas[f][c]);
            }
            texto.append('\n');
        }
        return texto.toString();
    }
}
