class Fantasma extends Figura {
    private static final String[] COLORES = {"rojo", "rosa", "cian", "naranja"};
    final int casa;
    boolean azul;
    int vuelveEn;
    private int color, paso;

    Fantasma(int casa, int color) {
        this.casa = casa;
        this.color = color;
    }

    void apareceFantasma(int donde) {
        lugar = donde;
        azul = false;
    }

    private void cambiaDireccion(Laberinto laberinto, Pacman pacman) {
        int mejor = Integer.MAX_VALUE;
        paso = 0;
        for (int intento : laberinto.pasos) {
            int destino = lugar + intento;
            int coste = laberinto.distancia(destino, pacman.lugar) * (azul ? -1 : 1);
            if (coste < mejor && !laberinto.hayBorde(destino) && laberinto.fantasmaEn(destino) == null) {
                mejor = coste;
                paso = intento;
            }
        }
    }

    void caminaFantasma(Laberinto laberinto, Pacman pacman) {
        cambiaDireccion(laberinto, pacman);
        lugar += paso;
    }

    private void cambiaColor() {
        color++;
    }

    void comePacman(Pacman pacman) {
        pacman.pierdeVida();
    }

    void desapareceF() {
        lugar = -1;
        cambiaColor();
    }

    @Override
    public String toString() {
        return lugar < 0 ? "-" : azul ? "azul" : COLORES[color % 4];
    }
}
