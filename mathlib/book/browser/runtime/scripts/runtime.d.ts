// What the runtime's scripts share. site.py joins pieces.js, python.js and queue.js into runtime.js.
type Progress = (fraction: number, words: string) => void;
type Piece = { file: string; path: string; size: number };
type ToWorker = { files: Record<string, string[]> } | { request: string };
type FromWorker = { fraction: number; words: string } | { reply: string } | { failure: string };

declare const PIECES: Piece[];
declare const WORKER: string;

interface Window {
  maxentRuntime?: {
    ask(request: object, options?: { onProgress?: Progress; signal?: AbortSignal }): Promise<object>;
  };
}
