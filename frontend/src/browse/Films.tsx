export default () => <h1>Films</h1>;
