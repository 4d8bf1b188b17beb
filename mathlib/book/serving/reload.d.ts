// What server.py defines for reload.js.
declare const BUILD: string; // the name of the build that the page came from
declare const STATE: string; // the address that gives the current build's name
declare const BUILDING: string;
