package model;

/** The outcome of a shot. */
public enum CellStatus {
    /** Nothing was hit. */
    WATER,
    /** A craft was hit and is still afloat. */
    HIT,
    /** A craft lost its last cell. */
    DESTROYED
}
