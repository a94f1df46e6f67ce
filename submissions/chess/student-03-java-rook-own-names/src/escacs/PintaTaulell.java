package escacs;

public class PintaTaulell {
    public static void main(String[] args) {
        new Taulell().pinta();
    }
}
