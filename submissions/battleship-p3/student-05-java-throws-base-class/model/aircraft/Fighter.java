package model.aircraft;

import model.Orientation;

/** An aircraft of 6 cells. */
public class Fighter extends Aircraft {
    /** Creates an undamaged fighter. */
    public Fighter(Orientation orientation) {
        super(orientation, '⇄', "Fighter");
        shape = new int[][] {
            {0,0,0,0,0,  0,0,1,0,0,  0,1,1,1,0,  0,0,1,0,0,  0,0,1,0,0}, // NORTH
            {0,0,0,0,0,  0,0,1,0,0,  1,1,1,1,0,  0,0,1,0,0,  0,0,0,0,0}, // EAST
            {0,0,1,0,0,  0,0,1,0,0,  0,1,1,1,0,  0,0,1,0,0,  0,0,0,0,0}, // SOUTH
            {0,0,0,0,0,  0,0,1,0,0,  0,1,1,1,1,  0,0,1,0,0,  0,0,0,0,0}, // WEST
        };
    }
}
