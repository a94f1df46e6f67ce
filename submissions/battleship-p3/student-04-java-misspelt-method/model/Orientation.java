package model;

/** Where a craft points. The ordinal selects the row of its shape. */
public enum Orientation {
    /** Upwards. */
    NORTH,
    /** To the right. */
    EAST,
    /** Downwards. */
    SOUTH,
    /** To the left. */
    WEST
}
