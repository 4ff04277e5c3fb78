/** The name of a type or role. It may wrap after a dot, a slash or an underscore. */
export function Name({ name }: { name: string }) {
  const parts = name.split(/(?<=[./_])/);
  return (
    <span>{parts.flatMap((part, index) => (index ? [<wbr key={index} />, part] : part))}</span>
  );
}
