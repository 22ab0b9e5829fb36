import { host } from "../host";
import { Bus, type Link } from "./bus";

export const connection = $state<{ link: Link }>({ link: { state: "connecting" } });

export const bus = new Bus(host.locate, (link) => void (connection.link = link));
