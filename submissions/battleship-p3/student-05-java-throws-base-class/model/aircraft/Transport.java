package model.aircraft;

import model.Orientation;

/** An aircraft of 9 cells. */
public class Transport extends Aircraft {
    /** Creates an undamaged transport. */
    public Transport(Orientation orientation) {
        super(orientation, '⇋', "Transport");
        shape = new int[][] {
            {0,0,1,0,0,  0,0,1,0,0,  0,1,1,1,0,  1,0,1,0,1,  0,0,1,0,0}, // NORTH
            {0,1,0,0,0,  0,0,1,0,0,  1,1,1,1,1,  0,0,1,0,0,  0,1,0,0,0}, // EAST
            {0,0,1,0,0,  1,0,1,0,1,  0,1,1,1,0,  0,0,1,0,0,  0,0,1,0,0}, // SOUTH
            {0,0,0,1,0,  0,0,1,0,0,  1,1,1,1,1,  0,0,1,0,0,  0,0,0,1,0}, // WEST
        };
    }
}
