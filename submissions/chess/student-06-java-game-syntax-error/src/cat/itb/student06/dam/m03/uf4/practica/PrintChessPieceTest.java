package cat.itb.student06.dam.m03.uf4.practica;

public class PrintChessPieceTest {
    public static void main(String[] args) {
        System.out.print(new Rock(true));
    }
}
