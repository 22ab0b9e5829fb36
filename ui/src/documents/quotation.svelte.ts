import type { DocumentView, QuotationBoxes } from "../bus/protocol.generated";
import { asBusError } from "../bus/refusal";
import { plainly } from "../kit/plainly";
import { told } from "../kit/told";

const keyOf = ({ within, page }: DocumentView) => JSON.stringify([within, page]);

/** The boxes around a quotation, on the page at which a document opened. */
export class Quotation {
  boxes = $state.raw<QuotationBoxes["boxes"]>([]);
  /** What to say while there are none. */
  standing = $state("");
  #key = $state<string>();

  /** Only the first view counts. The page is shown meanwhile, since a scan takes seconds. */
  seek(view: DocumentView, find: (page: number) => Promise<QuotationBoxes>) {
    if (this.#key !== undefined) return;
    this.#key = keyOf(view);
    if (view.content.type !== "page") return;
    const slow = setTimeout(() => (this.standing = "Looking for the quoted words…"), 400);
    find(view.page)
      .then(({ boxes, problem }) => {
        this.boxes = boxes;
        if (boxes.length > 0) return "";
        return `The quoted words are not marked: ${plainly(problem ?? "they were not found on this page")}.`;
      })
      .catch((thrown) => told(asBusError(thrown)).message)
      .then((standing) => {
        clearTimeout(slow);
        this.standing = standing;
      });
  }

  isOn(view: DocumentView): boolean {
    return this.#key === keyOf(view);
  }
}
