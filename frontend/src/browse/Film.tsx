export default () => <h1>Film</h1>;
