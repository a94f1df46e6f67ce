import java.util.ArrayList;
import java.util.List;

class Laberinto {
    final int[] pasos;
    final Pacman pacman = new Pacman();
    private final String plano;
    private final int ancho;
    private final Figura[] fijos;
    private final List<Fantasma> fantasmas = new ArrayList<>();
    private final Fruta fruta = new Fruta();
    private final int[] normales = {0}, magicas = {0};
    private int nivel, reloj, finDelPoder;

    Laberinto(String plano) {
        this.plano = plano;
        ancho = plano.indexOf('\n') + 1;
        pasos = new int[] {-ancho, -1, ancho, 1};
        fijos = new Figura[plano.length()];
    }

    void iniciarJuego() {
        nivel++;
        reloj = 0;
        fantasmas.clear();
        for (int i = 0; i < plano.length(); i++) {
            char c = plano.charAt(i);
            if (c == '#') {
                Borde borde = new Borde();
                borde.aparecerBorde(i);
                fijos[i] = borde;
            } else if (c == '.' || c == 'o') {
                Pildora pildora = c == '.' ? new PildoraN(normales) : new PildoraM(magicas);
                pildora.aparecerPildora(i);
                fijos[i] = pildora;
            } else if (c == '%') {
                fantasmas.add(new Fantasma(i, fantasmas.size()));
            }
        }
        colocar();
    }

    private void colocar() {
        pacman.aparecePacman(plano.indexOf('@'));
        fantasmas.forEach(f -> f.apareceFantasma(f.casa));
        fruta.desaparecer();
    }

    boolean hayBorde(int lugar) {
        return fijos[lugar] instanceof Borde;
    }

    Fantasma fantasmaEn(int lugar) {
        return fantasmas.stream().filter(f -> f.lugar == lugar).findFirst().orElse(null);
    }

    int distancia(int a, int b) {
        return Math.abs(a / ancho - b / ancho) + Math.abs(a % ancho - b % ancho);
    }

    void tic(int tecla) {
        reloj++;
        if (tecla >= 0) {
            pacman.paso = pasos[tecla];
        }
        for (int n = pacman.velocidad; n > 0; n--) {
            pacman.caminaPacman(this);
            comer();
            if (seAcaba()) {
                return;
            }
        }
        for (Fantasma fantasma : fantasmas) {
            if (fantasma.lugar >= 0) {
                fantasma.caminaFantasma(this, pacman);
                if (seAcaba()) {
                    return;
                }
            }
        }
        if (fruta.lugar >= 0) {
            fruta.caminaFruta(this);
            comer();
        }
        relojes();
    }

    private void comer() {
        if (fijos[pacman.lugar] instanceof PildoraM magica && magica.lugar >= 0) {
            pacman.comePildoraM(magica);
            finDelPoder = reloj + 15;
            fantasmas.forEach(f -> f.azul = true);
        } else if (fijos[pacman.lugar] instanceof PildoraN normal && normal.lugar >= 0) {
            pacman.comePildora(normal);
        }
        if (fruta.lugar == pacman.lugar) {
            pacman.comeFruta(fruta);
        }
    }

    /** Settles a meeting and the end of a level; true if either ends the tick. */
    private boolean seAcaba() {
        Fantasma fantasma = fantasmaEn(pacman.lugar);
        boolean atrapado = fantasma != null && !fantasma.azul;
        if (atrapado) {
            fantasma.comePacman(pacman);
        } else if (fantasma != null) {
            pacman.comeFantasma(fantasma);
            fantasma.vuelveEn = reloj + 5;
        }
        if (pacman.vidas > 0 && normales[0] + magicas[0] == 0) {
            pacman.vidas++;
            iniciarJuego();
            return true;
        }
        if (pacman.vidas > 0 && atrapado) {
            colocar();
        }
        return atrapado;
    }

    private void relojes() {
        if (reloj == finDelPoder) {
            pacman.velocidad = 1;
            fantasmas.forEach(f -> f.azul = false);
        }
        for (Fantasma f : fantasmas) {
            if (f.lugar < 0 && reloj >= f.vuelveEn && fantasmaEn(f.casa) == null && pacman.lugar != f.casa) {
                f.apareceFantasma(f.casa);
            }
        }
        if (reloj % 30 == 20) {
            fruta.desaparecer();
        } else if (reloj % 30 == 0) {
            fruta.aparecerFruta(plano.indexOf('F'));
            comer();
        }
    }

    @Override
    public String toString() {
        StringBuilder texto = new StringBuilder();
        for (int i = 0; i < plano.length(); i++) {
            Fantasma fantasma = fantasmaEn(i);
            boolean fijo = plano.charAt(i) == '\n' || (fijos[i] != null && fijos[i].lugar >= 0);
            texto.append(fantasma != null ? (fantasma.azul ? '&' : '%')
                    : i == pacman.lugar ? '@' : i == fruta.lugar ? 'F' : fijo ? plano.charAt(i) : ' ');
        }
        texto.append("Puntos: " + pacman.puntos + " Vidas: " + pacman.vidas + " Nivel: " + nivel);
        texto.append(" Velocidad: " + pacman.velocidad + "\nFantasmas:");
        fantasmas.forEach(f -> texto.append(" ").append(f));
        return texto + "\n";
    }
}
