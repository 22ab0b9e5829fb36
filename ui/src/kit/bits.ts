export { Dialog, DropdownMenu, Popover } from "bits-ui";
