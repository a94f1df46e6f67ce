package model.aircraft;

import model.Orientation;

/** An aircraft of 10 cells. */
public class Bomber extends Aircraft {
    /** Creates an undamaged bomber. */
    public Bomber(Orientation orientation) {
        super(orientation, '⇶', "Bomber");
        shape = new int[][] {
            {0,0,0,0,0,  0,0,1,0,0,  1,1,1,1,1,  1,0,1,0,1,  0,0,1,0,0}, // NORTH
            {0,1,1,0,0,  0,0,1,0,0,  1,1,1,1,0,  0,0,1,0,0,  0,1,1,0,0}, // EAST
            {0,0,1,0,0,  1,0,1,0,1,  1,1,1,1,1,  0,0,1,0,0,  0,0,0,0,0}, // SOUTH
            {0,0,1,1,0,  0,0,1,0,0,  0,1,1,1,1,  0,0,1,0,0,  0,0,1,1,0}, // WEST
        };
    }
}
