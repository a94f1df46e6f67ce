class Pacman extends Figura {
    int puntos, paso, velocidad;
    int vidas = 3;

    void aparecePacman(int donde) {
        lugar = donde;
        paso = 1;
        velocidad = 1;
    }

    void caminaPacman(Laberinto laberinto) {
        if (!laberinto.hayBorde(lugar + paso)) {
            lugar += paso;
        }
    }

    void comePildora(Pildora pildora) {
        puntos += pildora.valor;
        pildora.desapareceP();
        pildora.decrementar(1);
    }

    void comePildoraM(Pildora pildora) {
        comePildora(pildora);
        aumentaVelocidad(2);
    }

    void aumentaVelocidad(int valor) {
        velocidad = valor;
    }

    void comeFantasma(Fantasma fantasma) {
        puntos += 200;
        fantasma.desapareceF();
    }

    void comeFruta(Fruta fruta) {
        puntos += 100;
        vidas++;
        fruta.desaparecer();
    }

    void pierdeVida() {
        vidas--;
    }
}
