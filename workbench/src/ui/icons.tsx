const PATHS = {
  open: "M2.5 12.5v-9h4l1.5 2h5.5v7z",
  examples: "M2.5 2.5h4.5v4.5h-4.5zM9 2.5h4.5v4.5h-4.5zM2.5 9h4.5v4.5h-4.5zM9 9h4.5v4.5h-4.5z",
  share: "M8 10v-8M5 4.5l3-2.75 3 2.75M3 8v5.5h10v-5.5",
  download: "M8 2v8M5 7.5l3 2.75 3-2.75M3 13.5h10",
  copy: "M5.5 5.5h8v8h-8zM10.5 3v-.5h-8v8h.5",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.5 3.5 6.5-7.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  down: "M4 6l4 4 4-4",
  undo: "M3 3v3.5h3.5M3.3 6.5a5 5 0 1 1-.1 3",
  stop: "M4.5 4.5h7v7h-7z",
  play: "M5 3l8 5-8 5z",
  pin: "M8 10.5v4M3.5 10.5h9l-2-3v-5.5h-5v5.5zM4.5 2h7",
  trash: "M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
  sun: "M8 5.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 1 0 0-5.5M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  moon: "M13.5 9.5a5.75 5.75 0 1 1-7-7a5 5 0 0 0 7 7z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
