import { untrack } from "svelte";
import type { Attachment } from "svelte/attachments";
import { on } from "svelte/events";
import { fit, MAX_SCALE, onScreen, pan, within, zoom, type Camera, type Size } from "./camera";
import type { Box, Point } from "./iso";

const STEP = 1.5;
const STRIDE = 80;
/** A press that travels further than this many pixels is a drag, not a click. */
const SLACK = 4;
const MIDDLE = { x: 0, y: 0 };

/** Where the owner looks. Until they move it, it keeps the whole city in view. */
export class Viewpoint {
  screen = $state.raw<Size>({ width: 0, height: 0 });
  dragging = $state(false);
  #chosen = $state.raw<Camera>();

  constructor(private bounds: () => Box) {}

  get camera(): Camera {
    return this.#chosen ?? fit(this.bounds(), this.screen);
  }

  fit = () => (this.#chosen = undefined);
  zoomIn = () => this.#zoom(STEP, MIDDLE);
  zoomOut = () => this.#zoom(1 / STEP, MIDDLE);

  /** Brings a point of the drawing into view, if it is near the edge or beyond. */
  reveal(point: Point) {
    const { x, y } = onScreen(point, this.camera, this.screen);
    const inside = (at: number, length: number) => within(at, 40, length - 40) === at;
    if (this.#chosen && !(inside(x, this.screen.width) && inside(y, this.screen.height))) {
      this.#chosen = { ...this.camera, ...point };
    }
  }

  #zoom(factor: number, pivot: Point) {
    const scale = Math.min(this.camera.scale * factor, MAX_SCALE);
    const whole = scale <= fit(this.bounds(), this.screen).scale * 1.001;
    this.#chosen = whole ? undefined : zoom(this.camera, scale, pivot, this.bounds());
  }

  #pan(x: number, y: number) {
    this.#chosen = pan(this.camera, { x, y }, this.bounds());
  }

  #keys: Record<string, () => void> = {
    ArrowLeft: () => this.#pan(STRIDE, 0),
    ArrowRight: () => this.#pan(-STRIDE, 0),
    ArrowUp: () => this.#pan(0, STRIDE),
    ArrowDown: () => this.#pan(0, -STRIDE),
    "+": this.zoomIn,
    "=": this.zoomIn,
    "-": this.zoomOut,
    "0": this.fit,
  };

  /** Makes this element the screen, and lets the wheel, the pointer and the keys steer. */
  steer: Attachment<HTMLElement> = (stage) => {
    let held: Point | undefined;
    const release = () => ([held, this.dragging] = [undefined, false]);
    const wheel = (event: WheelEvent) => {
      event.preventDefault();
      const { x, y, width, height } = stage.getBoundingClientRect();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a touchpad arrives as a wheel with Ctrl, in much smaller steps.
      const factor = Math.exp(within(-pixels / (event.ctrlKey ? 100 : 400), -0.5, 0.5));
      this.#zoom(factor, { x: event.x - x - width / 2, y: event.y - y - height / 2 });
    };
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = stage;
      if (width !== this.screen.width || height !== this.screen.height)
        this.screen = { width, height };
    };
    // The observer first speaks at the next frame, which is slow to come as the app opens.
    untrack(measure);
    const sizer = new ResizeObserver(measure);
    sizer.observe(stage);
    const listeners = [
      () => sizer.disconnect(),
      on(stage, "wheel", wheel, { passive: false }),
      on(stage, "keydown", (event) => {
        const act = this.#keys[event.key];
        if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        act();
      }),
      on(stage, "pointerdown", ({ button, isPrimary, x, y }) => {
        if (button === 0 && isPrimary) held = { x, y };
      }),
      on(stage, "pointermove", ({ buttons, isPrimary, pointerId, x, y }) => {
        if (!held || !isPrimary) return;
        if (buttons === 0) return release();
        if (!this.dragging && Math.hypot(x - held.x, y - held.y) <= SLACK) return;
        // With the pointer captured, letting go clicks the stage and not a building.
        stage.setPointerCapture(pointerId);
        this.dragging = true;
        this.#pan(x - held.x, y - held.y);
        held = { x, y };
      }),
      on(stage, "pointerup", release),
      on(stage, "pointercancel", release),
      on(stage, "dragstart", (event) => event.preventDefault()),
    ];
    return () => listeners.forEach((stop) => stop());
  };
}
