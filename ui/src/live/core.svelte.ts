import { Bus, type Link } from "../bus/bus";
import { host } from "../host";
import { Ahead } from "./ahead";

export const connection = $state<{ link: Link }>({ link: { state: "connecting" } });

export const bus = new Bus(host.locate, (link) => void (connection.link = link));

export const ahead = new Ahead(bus);
