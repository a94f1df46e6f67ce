class Fruta extends Figura {
    private int paso;

    void aparecerFruta(int donde) {
        lugar = donde;
        paso = 1;
    }

    void caminaFruta(Laberinto laberinto) {
        int[] p = laberinto.pasos;
        for (int intento : new int[] {paso, p[0], p[1], p[2], p[3]}) {
            if (intento != -paso && !laberinto.hayBorde(lugar + intento)) {
                paso = intento;
                lugar += paso;
                return;
            }
        }
        if (!laberinto.hayBorde(lugar - paso)) {
            paso = -paso;
            lugar += paso;
        }
    }

    void desaparecer() {
        lugar = -1;
    }
}
