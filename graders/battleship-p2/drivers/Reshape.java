package model;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;

/** Writes another shape into a ship's fields, and prints whether the ship follows it. */
public class Reshape {
    private static final int[] DIAGONAL = {0, 2, 4};

    /** Rewrites each row of 25 numbers that the value holds. */
    private static void reshape(Object value) {
        if (value instanceof int[] && ((int[]) value).length == 25) {
            int[] row = (int[]) value;
            java.util.Arrays.fill(row, 0);
            for (int n : DIAGONAL) {
                row[5 * n + n] = 1;
            }
        } else if (value instanceof Object[]) {
            for (Object part : (Object[]) value) {
                reshape(part);
            }
        }
    }

    private static boolean follows(Ship ship) throws Exception {
        ship.setPosition(new Coordinate(0, 0));
        Set<String> covered = new HashSet<>();
        for (Coordinate cell : ship.getAbsolutePositions()) {
            covered.add(cell.get(0) + " " + cell.get(1));
        }
        boolean follows = covered.equals(Set.of("0 0", "2 2", "4 4"));
        for (int n : DIAGONAL) {
            follows &= ship.hit(new Coordinate(n, n)) && ship.isHit(new Coordinate(n, n));
        }
        return follows && ship.isShotDown();
    }

    public static void main(String[] args) throws Exception {
        Ship ship = new Ship(Orientation.EAST, '#', "Argo");
        for (Field field : Ship.class.getDeclaredFields()) {
            field.setAccessible(true);
            reshape(field.get(ship));
        }
        System.out.println(follows(ship) ? "\nfollows" : "\ndiffers");
    }
}
