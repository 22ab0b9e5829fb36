export const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

/** The next larger or smaller, if there is one. */
export const zoomed = (zoom: number, way: number) => ZOOMS[ZOOMS.indexOf(zoom) + way] ?? zoom;
