package escacs;

public class PintaFigura {
    public static void main(String[] args) {
        System.out.println(new Torre(false));
    }
}
